// Returns the page as HTML, as it stands, or null if that is longer than `most`.
// A frame gives only its body, and the page takes those in as `frames`.
// Scripts, fields and event handlers are left out, since they hold passwords and session tokens.
({ frames, most }) => {
  const inert = document.implementation.createHTMLDocument("");
  const DROPPED = new Set(["noscript", "input", "textarea", "iframe", "frame", "template", "link"]);
  const SECRET = /csrf|xsrf|token|nonce|session|cookie|jwt/i;

  const copyOf = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return inert.createTextNode(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || DROPPED.has(node.localName)) return null;
    const name = node.localName;
    if (name === "meta" && (node.httpEquiv || node.hasAttribute("charset") || SECRET.test(node.name))) return null;
    // An empty one stays, by which the reader tells a page that is still waiting for its scripts.
    if (name === "script" && node.type !== "application/ld+json") return inert.createElement("script");

    const isPlain = /^[a-z][\w-]*$/i.test(name) && name !== "frameset";
    const copy = inert.createElement(isPlain ? name : name === "frameset" ? "body" : "span");
    for (const { name, value } of node.attributes) {
      if (/^(?!on|data-)[a-z][\w-]*$/i.test(name) && !SECRET.test(name)) copy.setAttribute(name, value);
    }
    const slotted = name === "slot" ? node.assignedNodes() : [];
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
      const copied = copyOf(child);
      if (copied) copy.append(copied);
    }
    return copy;
  };

  if (frames === null) {
    const markup = document.body?.innerText.trim() ? copyOf(document.body).innerHTML : "";
    return markup.length > most ? null : markup;
  }
  const root = copyOf(document.documentElement);
  const sections = frames.filter(Boolean).map((frame) => `<section>${frame}</section>`);
  const markup = `<!doctype html><meta charset="utf-8">${root.outerHTML}${sections.join("")}`;
  return markup.length > most ? null : markup;
}
