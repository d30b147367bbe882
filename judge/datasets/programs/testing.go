
// As much of Go's type for tests as MultiPL-E's tests use, so that they run as a plain program.
type judgeT struct{}

func (t *judgeT) Run(name string, test func(*judgeT)) { test(t) }

func (t *judgeT) Errorf(format string, values ...interface{}) {
	panic(fmt.Sprintf(format, values...))
}

func main() {
	judgeTests(&judgeT{})
	fmt.Println("PROOF")
}
