// Does at once, for Surety, the work that the peer's scripted agent does for the peer.
const fs = require('node:fs');

fs.readFileSync(0);
const { feature_id: id, stage, manifest } = JSON.parse(fs.readFileSync(process.env.SURETY_CONTEXT, 'utf8'));
const files = {
  [`src/${id}/add.js`]: 'exports.add = (x, y) => x + y;\n',
  [`src/${id}/sub.js`]: 'exports.sub = (x, y) => x - y;\n',
  [`src/${id}/smoke.test.js`]: "require('assert').equal(require('./add').add(2, 2), 4);\n",
};
const paths = Object.keys(files);

if (stage === 'implement') {
  fs.mkdirSync(`src/${id}`, { recursive: true });
  for (const path of paths) fs.writeFileSync(path, files[path]);
}
const plan_trace = manifest.obligations.map(({ obligation_id }, n) => ({
  obligation_id,
  disposition: 'in_scope',
  planned_paths: [paths[n]],
  notes: 'One file each',
}));
const plan = { feature_id: id, plan_version: 1, summary: 'Two functions', files: { create: paths }, plan_trace };
const status = { plan: 'PLANNED', implement: 'IMPLEMENTED', review: 'APPROVED' }[stage];
fs.writeFileSync(process.env.SURETY_RESULT, JSON.stringify(stage === 'plan' ? { status, plan } : { status }));
