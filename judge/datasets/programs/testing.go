
// As much of Go's type for tests as MultiPL-E and its samples use, so that they run as a program.
type judgeT struct{}

// Each function whose name starts with Test adds itself here.
var judgeTests []func(*judgeT)

func (t *judgeT) Run(name string, test func(*judgeT))         { test(t) }
func (t *judgeT) Errorf(format string, values ...interface{}) { t.Error(fmt.Sprintf(format, values...)) }
func (t *judgeT) Fatalf(format string, values ...interface{}) { t.Errorf(format, values...) }
func (t *judgeT) Error(values ...interface{})                 { panic(fmt.Sprint(values...)) }
func (t *judgeT) Fatal(values ...interface{})                 { t.Error(values...) }
func (t *judgeT) Logf(format string, values ...interface{})   {}
func (t *judgeT) Helper()                                     {}

func main() {
	for _, test := range judgeTests {
		test(&judgeT{})
	}
	fmt.Println("PROOF")
}
