// package.json points this at Node's own hash, which is many times faster, wherever there is a Node.
export { sha256 } from '#sha256';
