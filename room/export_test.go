package room

import "time"

// DelayWatchdog makes the next look come only after d, as a pause of the whole process does.
func (m *Manager) DelayWatchdog(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watchdog.Reset(d)
}
