package rt

// ParseStored reads what [Wire.AppendStored] wrote, as [DecodeJSON] gives it from inside a larger text.
func ParseStored(value any) *Wire { return parseLevels(value, parseStoredShell) }
