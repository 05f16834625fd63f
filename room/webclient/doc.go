// Package webclient serves gridtick's browser library from a Go program, so that
// a page needs no build step and always gets the version that matches its server.
//
// Mount [Handler] under any prefix and import index.js from there:
//
//	http.Handle("/gridtick/", webclient.Handler())
//
//	import { connect } from "/gridtick/index.js";
//
// [Site] serves the library and your page together. [Files] serves a map's art.
//
// To predict with the Go step instead of a JavaScript copy, see the packages wasmstep and wasmbuild.
//
// This folder is also the npm package "gridtick", for bundlers and Node.
// The JavaScript API is described in docs/browser.md.
package webclient
