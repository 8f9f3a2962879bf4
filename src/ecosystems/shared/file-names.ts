export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its final slash, or "" for the root. Also gives the parent of such a folder. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

/** What people call a file: its name without the extension, or its folder's name for an index. */
export function titleOf(path: string): string {
  const title = nameOf(path).replace(/(?<=.)\.\w+$/, "");
  const isIndex = /^(?:index|__init__|mod)(?:\.test|\.spec)?$/.test(title);
  return (isIndex && nameOf(folderOf(path).slice(0, -1))) || title;
}

/** Nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folderOf(path); folder !== ""; folders.push(folder)) folder = folderOf(folder);
  return folders;
}
