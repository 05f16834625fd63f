// Package store is where a server keeps what must outlive it: the checkpoints of its rooms, and its players' saves.
//
//   - On one machine, with nothing to install: [OpenFolder].
//   - In SQLite or PostgreSQL: package sqlstore.
//   - In a test: [Memory].
//   - Anywhere else: implement [Store], and check it with package storetest.
package store
