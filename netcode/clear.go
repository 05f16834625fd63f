package netcode

// Clear removes every entity that was made by [Spawn].
func (st *Stage[W]) Clear() {
	for _, e := range st.spawned {
		st.inGame.remove(e.id)
	}
}
