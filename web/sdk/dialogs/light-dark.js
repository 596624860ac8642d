/**
 * Styles whose `light-dark()` colours hold in any browser. Safari before 17.5 lacks that function
 * and would draw them transparent, so there the system's scheme chooses once.
 * @param {string} styles
 */
export function withLightDark(styles) {
  if (CSS.supports("color", "light-dark(#000, #fff)")) return styles;
  const chosen = matchMedia("(prefers-color-scheme: dark)").matches ? "$2" : "$1";
  return styles.replace(/light-dark\((#\w+), (#\w+)\)/g, chosen);
}
