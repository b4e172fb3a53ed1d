export function Button({ kind = "primary", className = "", children, ...rest }) {
  return (
    <button type="button" className={`button button-${kind} ${className}`} {...rest}>
      {children}
    </button>
  );
}
