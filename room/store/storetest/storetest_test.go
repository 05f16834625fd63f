package storetest_test

import "testing"

func TestTheExamplePasses(t *testing.T) { theStoreKeepsTheContract(t) }
