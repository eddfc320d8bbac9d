export async function buildWorkflow() {}
