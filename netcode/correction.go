package netcode

import "strconv"

// A Correction says how a snapshot differed from the prediction.
type Correction struct {
	// Tick is the snapshot's.
	Tick uint64
	// InputNumber counts, from 1 at the welcome, to the last input that the server had run. The cause lies in that one,
	// in another that this snapshot acknowledged, or in something that the server did outside the step.
	InputNumber uint64
	// Input is that input, as [Value.Map] gives it.
	Input map[string]any
	// Differences is never empty.
	Differences []Difference
}

// A Difference is one thing that was predicted wrongly.
type Difference struct {
	// Field is a field of the controlled entity, such as "x" or "items[2].count". For what a step did through its
	// [Context] it is "cell 3,4", or "spawn", "change" or "event" and then the declared name.
	Field string
	// Predicted and Actual are as in [Value.Map], a cell's uint8, or true and false for what did not happen.
	Predicted, Actual any
}

// differences appends the fields at which two values differ, except those that are cosmetic.
func (f *field) differences(found []Difference, path string, predicted, actual Value, word int) []Difference {
	a, b := predicted.record[word:word+f.words], actual.record[word:word+f.words]
	switch {
	case !f.differs(a, b):
	case f.typ == structField:
		if path != "" {
			path += "."
		}
		for i := range f.fields {
			member := &f.fields[i]
			found = member.differences(found, path+member.name, predicted, actual, word+member.at)
		}
	case f.elem != nil && f.length(a) == f.length(b):
		for i := range f.length(a) {
			found = f.elem.differences(found, path+"["+strconv.Itoa(i)+"]", predicted, actual, word+f.elementAt(i))
		}
	default:
		found = append(found, Difference{path, predicted.boxed(f, word), actual.boxed(f, word)})
	}
	return found
}
