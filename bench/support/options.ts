/** An option's value. Anything but a whole number of at least `least` ends the process. */
export function wholeNumber(option: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);

  console.error(`${option} takes a whole number, ${least} or more.`);
  process.exit(2);
}
