// Version 1 named a lesson's replacement only in the words of its ending.
export const lessonReplacement = [
  "alter table lessons add column replaced_by integer",
  "update lessons set replaced_by = substring(ending from 'replaced by L([0-9]+)$')::integer",
];
