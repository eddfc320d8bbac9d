export const branchOf = (featureId: string): string => `surety/${featureId}`;
