// What the runners share: how scripts are named, and how they fail to load.

/** Captures the name of the module. */
export const MISSING_MODULE =
  /(?:Cannot find (?:module|package)(?! or )|Failed to (?:resolve import|load url)|side-effect import of) ['"]?([^'"\s]+)/;

/** Whether a script that ended with this message never got as far as running. */
export function isLoadError(message: string): boolean {
  return MISSING_MODULE.test(message) || (/SyntaxError/.test(message) && !/JSON/.test(message));
}

export function isScriptName(name: string): boolean {
  return /^\S+\.[cm]?[jt]sx?$/.test(name) || /^\/.+\.[cm]?[jt]sx?$/.test(name);
}
