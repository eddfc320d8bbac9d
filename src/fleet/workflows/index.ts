import { setWorkflowOptions } from '@temporalio/workflow';
import { coordinator } from './coordinator.ts';
import { feature } from './feature.ts';

// Temporal would retry a fault in the rules for ever. A failed workflow is an interrupted feature, which can be resumed.
for (const workflow of [feature, coordinator])
  setWorkflowOptions({ failureExceptionTypes: [Error] }, workflow as never);

export { coordinator, feature };
