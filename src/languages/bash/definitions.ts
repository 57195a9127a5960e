import type { Definition } from "../language.ts";
import { ERROR, type SyntaxNode } from "../syntax.ts";

export function definitions(root: SyntaxNode): Definition[] {
  return declaredBy(root, []);
}

/** `context` holds the conditions under which the node runs. */
function declaredBy(node: SyntaxNode, context: SyntaxNode[]): Definition[] {
  switch (node.type) {
    case "script":
    case "list":
    case "group":
    case "redirected":
      return node.children.flatMap((child) => declaredBy(child, context));
    case "function": {
      const nameNode = node.ofType("name");
      const body = node.child("body");
      return nameNode ? [{ name: nameNode.text, owner: "", kind: "function", node, nameNode, body, context }] : [];
    }
    case "command":
      return variables(node, context);
    case "if":
    case "chain":
    case "case":
    case "case_item":
    case "loop":
      return insideConditional(node, context);
    default:
      return [];
  }
}

function insideConditional(node: SyntaxNode, outer: SyntaxNode[]): Definition[] {
  const context = [...outer];
  return node.children.flatMap((child) => {
    const found = declaredBy(child, [...context]);
    const isBranch = child.type === "list" && child.field !== "condition";
    // A later case runs only when this one's patterns did not match.
    if (child.type === "case_item") context.push(...child.allOfType("patterns"));
    else if (!isBranch && child.type !== "syntax" && child.type !== ERROR) context.push(child);
    return found;
  });
}

function variables(command: SyntaxNode, context: SyntaxNode[]): Definition[] {
  const keyword = command.child("command")?.text;
  // Before any other command, an assignment lasts only for that command.
  if (keyword !== undefined && !/^(declare|typeset|export|readonly)$/.test(keyword)) return [];
  const leading = command.allOfType("word").filter((word) => word.field === "command" || /^[-+]/.test(word.text));
  const isReadOnly = keyword === "readonly" || leading.some((word) => /^-\w*r/.test(word.text));
  return command.allOfType("assignment").map((node) => {
    const nameNode = node.children[0] as SyntaxNode;
    const kind = isReadOnly || !/[a-z]/.test(nameNode.text) ? "constant" : "variable";
    return { name: nameNode.text, owner: "", kind, node, nameNode, leading, context };
  });
}
