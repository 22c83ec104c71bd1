// Reads and writes typed sequences.

const SEPARATOR = /[\s,]/;

export class Speller {
  /** @param {import("./types.js").View[]} views */
  constructor(views) {
    this.names = new Set(views.flatMap((view) => view.alphabet));
    this.longest = [...this.names].reduce((most, name) => Math.max(most, name.length), 0);
    this.byCharacter = [...this.names].every((name) => Array.from(name).length === 1);
  }

  /**
   * Reads a JSON array of strings, or else the longest known names between commas and spaces.
   * Text at the end that may yet become a name is `unfinished`.
   * @param {string} text
   * @returns {{ names: string[], unfinished?: string }}
   */
  read(text) {
    const listed = readJsonList(text);
    if (listed) return { names: listed };
    if (this.byCharacter) return { names: Array.from(text).filter((name) => this.names.has(name) || !SEPARATOR.test(name)) };
    const words = this.#split(text);
    const names = words.map((word) => word.name);
    const lastUnknown = names.map((name) => this.names.has(name)).lastIndexOf(false);
    if (lastUnknown < 0) return { names };
    /** @param {{ start: number }} word */
    const beginsName = ({ start }) => text.length - start <= this.longest && this.completions(text.slice(start)).length > 0;
    const begun = words.slice(0, lastUnknown + 1).findIndex(beginsName);
    if (begun >= 0) return { names: names.slice(0, begun), unfinished: text.slice(words[begun].start) };
    const cut = readJsonList(`${text}"]`) ?? readJsonList(`${text.replace(/,\s*$/, "")}]`)?.concat("");
    return cut ? { names: cut.slice(0, -1), unfinished: cut[cut.length - 1] } : { names };
  }

  /**
   * The names that begin with `text`, in either case.
   * @param {string} text
   */
  completions(text) {
    const start = text.toLowerCase();
    return [...this.names].filter((name) => name.toLowerCase().startsWith(start));
  }

  /** @param {string} text */
  #split(text) {
    const words = [];
    const unknownEnd = text.includes(",") ? /,|$/ : /\s|$/;
    for (let start = 0; start < text.length; start++) {
      if (SEPARATOR.test(text[start])) continue;
      let end = Math.min(text.length, start + this.longest);
      while (end > start && !(SEPARATOR.test(text[end] ?? " ") && this.names.has(text.slice(start, end)))) end--;
      if (end === start) end += text.slice(start).search(unknownEnd);
      const name = text.slice(start, end);
      words.push({ name: this.names.has(name) ? name : name.trim(), start });
      start = end;
    }
    return words;
  }

  /**
   * Text that reads back as `names`.
   * @param {string[]} names
   */
  write(names) {
    const [plain, exact] = [names.join(this.byCharacter ? "" : ", "), JSON.stringify(names)];
    return plain && !/[\r\n]/.test(plain) && JSON.stringify(this.read(plain).names) === exact ? plain : exact;
  }
}

/**
 * @param {string} text
 * @returns {string[] | null}
 */
function readJsonList(text) {
  try {
    const value = JSON.parse(text);
    return Array.isArray(value) && value.every((name) => typeof name === "string") ? value : null;
  } catch {
    return null;
  }
}
