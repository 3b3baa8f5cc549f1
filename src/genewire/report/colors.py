"""The colours that figures share."""

INK, MUTED, FAINT = "#1f2933", "#5f6b7a", "#c9d0d8"
BLUE, RED, ORANGE = "#2f6db5", "#c8402f", "#e08a1e"
