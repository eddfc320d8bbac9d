import * as z from 'zod';

/** Lowest first. */
export const Conclusion = z.enum(['failed', 'not_verified', 'verified_with_reservations', 'verified']);
export type Conclusion = z.infer<typeof Conclusion>;

export const lowerOf = (a: Conclusion, b: Conclusion): Conclusion =>
  Conclusion.options.indexOf(a) <= Conclusion.options.indexOf(b) ? a : b;
