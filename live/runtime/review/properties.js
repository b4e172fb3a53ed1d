// The Edit panel's fields, as data. `variables` says by name which of the page's custom properties suit a field.

const SPACE = /spac|gap|gutter|pad|margin|inset/;
const words = (text) => text.split(" ");
const isBox = (style) => /flex|grid/.test(style.display);
const isFlex = (style) => style.display.includes("flex");
const isPlaced = (style) => style.position !== "static";

const colour = (name, label) => ({ name, label, isColour: true, isWide: true, variables: /./ });
const choice = (name, label, keywords, when) => ({ name, label, keywords: words(keywords), when });

/** A shorthand, its two axes and its four sides. Setting one drops the narrower ones. `edges` draws its icon. */
function box(name, label) {
  const field = (suffix, part, narrower = "") => ({
    name: name + suffix,
    label: `${label} ${part}`.trim(),
    edges: `border${suffix}Color`,
    variables: SPACE,
    resets: narrower ? words(narrower).map((each) => name + each) : null,
  });
  const fields = [
    field("", "", "Inline Block Top Right Bottom Left"),
    field("Inline", "horizontal", "Left Right"),
    field("Block", "vertical", "Top Bottom"),
    ...words("Top Right Bottom Left").map((side) => field(side, side.toLowerCase())),
  ];
  return { label, fields };
}

export const SECTIONS = {
  Colour: [
    colour("color", "Text colour"),
    colour("backgroundColor", "Background"),
    { name: "opacity", label: "Opacity", step: 0.05 },
  ],
  Type: [
    {
      name: "fontFamily",
      label: "Font",
      isWide: true,
      variables: /font(?!.*(size|weight))/,
      keywords: words("system-ui serif monospace"),
    },
    { name: "fontSize", label: "Font size", variables: /text|font.*size|fs-/ },
    { ...choice("fontWeight", "Weight", "300 400 500 600 700 800"), step: 100, variables: /weight/ },
    { name: "lineHeight", label: "Line height", variables: /leading|line-?height/ },
    { name: "letterSpacing", label: "Letter spacing", step: 0.1, variables: /tracking|letter/ },
    choice("textAlign", "Align", "left center right justify"),
    choice("textTransform", "Case", "none uppercase lowercase capitalize"),
  ],
  Spacing: [box("padding", "Padding"), box("margin", "Margin")],
  Size: words("width height maxWidth minHeight").map((name) => ({
    name,
    label: { width: "Width", height: "Height", maxWidth: "Max width", minHeight: "Min height" }[name],
    variables: /width|size|container/,
    keywords: words("auto 100% fit-content"),
  })),
  Layout: [
    choice("display", "Display", "block flex grid inline inline-block inline-flex none"),
    choice("position", "Position", "static relative absolute fixed sticky"),
    choice("flexDirection", "Direction", "row column row-reverse column-reverse", isFlex),
    { name: "gap", label: "Gap", variables: SPACE, when: isBox },
    choice("justifyContent", "Justify", "flex-start center flex-end space-between space-around", isBox),
    choice("alignItems", "Align items", "flex-start center flex-end baseline stretch", isBox),
    { name: "top", label: "Top", when: isPlaced },
    { name: "left", label: "Left", when: isPlaced },
  ],
  Border: [
    { name: "borderRadius", label: "Radius", variables: /radi|round/ },
    { name: "borderWidth", label: "Border width" },
    choice("borderStyle", "Border style", "none solid dashed dotted"),
    colour("borderColor", "Border colour"),
  ],
  Shadow: [
    {
      name: "boxShadow",
      label: "Box shadow",
      isWide: true,
      variables: /shadow|elevation/,
      keywords: ["none", "0 1px 2px #0002", "0 4px 12px #0002", "0 12px 32px #0003"],
    },
  ],
};

export const FIELDS = Object.values(SECTIONS).flatMap((rows) => rows.flatMap((row) => row.fields ?? row));
