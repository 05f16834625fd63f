package storetest_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gridtick/gridtick/room/store"
	"github.com/gridtick/gridtick/room/store/storetest"
)

// In your package, this is a Test function that opens your store. Here, TestTheExamplePasses calls it.
func theStoreKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return &store.Memory{} })
}

// Only a test has a *testing.T, so this example has go test's own program run the function above, and prints the verdict.
func Example() {
	output, _ := exec.Command(os.Args[0], "-test.run=^TestTheExamplePasses$").CombinedOutput() // a failure shows in the output
	verdict, _, _ := strings.Cut(string(output), "\n")
	fmt.Println(verdict)
	// Output: PASS
}
