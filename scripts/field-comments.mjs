// TypeScript leaves the comments out of a type that it infers, so an editor would show none for the fields of a type
// that follows from a schema. This puts them back, wherever a declaration has a field among the same neighbours.

/** Each field of the objects in a formatted text, with its comment and the names of all its object's fields. */
function fieldsIn(text) {
  const namesByDepth = [];
  const lines = text.matchAll(/^( *)(?:(\/\*\*(?:(?!\*\/)[^])*\*\/)\n *)?(?=\S)(?:(\w+)[:,](.*))?/gm);
  return [...lines].flatMap(({ 1: indent, 2: comment, 3: name, 4: type, index }) => {
    namesByDepth.length = indent.length + 1;
    const names = (namesByDepth[indent.length] ??= new Set());
    return name ? { name, comment, type, index, indent, names: names.add(name) } : [];
  });
}

/** Makes the function that adds the comments in these sources to a file of declarations. */
export function fieldCommentsFrom(sources) {
  const commented = sources.flatMap(fieldsIn).filter(({ comment, type }) => comment && !type.endsWith(";"));
  return (declarations) =>
    fieldsIn(declarations)
      .filter(({ comment, type }) => !comment && type.startsWith(" z.Zod"))
      .reduceRight((text, { name, names, index, indent }) => {
        const source = commented.find(
          (each) => each.name === name && [...each.names].every((n) => names.has(n)),
        );
        return source ? `${text.slice(0, index)}${indent}${source.comment}\n${text.slice(index)}` : text;
      }, declarations);
}
