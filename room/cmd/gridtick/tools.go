package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
)

var toolHomes = map[string]string{
	"go":  "Go from https://go.dev/dl/",
	"npm": "Node.js from https://nodejs.org/",
}

func needTool(name string) error {
	_, err := exec.LookPath(name)
	if err != nil {
		return fmt.Errorf("%s is not on the PATH: install %s", name, toolHomes[name])
	}
	return nil
}

// runTool runs a program in a folder. If it fails, the error holds what it printed.
func runTool(ctx context.Context, dir string, command ...string) error {
	if err := needTool(command[0]); err != nil {
		return err
	}
	tool := exec.CommandContext(ctx, command[0], command[1:]...)
	tool.Dir = dir
	output, err := tool.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s failed (%w):\n%s", strings.Join(command[:2], " "), err, bytes.TrimSpace(output))
	}
	return nil
}
