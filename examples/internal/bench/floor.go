//go:build linux

package bench

import (
	"errors"
	"reflect"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// ZP2's snapshot and input, with their WebSocket headers.
	snapshotBytes = 21
	inputBytes    = 11
	// The server wakes this often in a tick, and serves a part of its rooms each time.
	serverBatches = 4
)

// floor measures the least that a tick can cost on TCP: one read and one write
// for each player, and nothing else. Its sockets are bare descriptors, because
// the runtime's poller would add to every write.
type floor struct {
	serverCore, botsCore int
	rooms, players       int
	length               time.Duration
}

// measure leaves its threads pinned and its sockets open, so it needs a process of its own.
func (f floor) measure() (sample, error) {
	server, bots, err := connectSockets(f.rooms * f.players)
	if err != nil {
		return sample{}, err
	}
	const warmUpTicks = 30
	ticks := int(f.length / period)
	botsDone := make(chan error, 1)
	go func() {
		err := pinThread(f.botsCore)
		exchange(bots, f.rooms, inputBytes, warmUpTicks+ticks)
		botsDone <- err
	}()
	if err := pinThread(f.serverCore); err != nil {
		return sample{}, err
	}
	exchange(server, serverBatches, snapshotBytes, warmUpTicks)
	before := readClock(unix.CLOCK_THREAD_CPUTIME_ID)
	heard := exchange(server, serverBatches, snapshotBytes, ticks)
	used := readClock(unix.CLOCK_THREAD_CPUTIME_ID) - before
	if err := <-botsDone; err != nil {
		return sample{}, err
	}

	reads := float64(len(server) * ticks)
	result := sample{CPU: 1e6 * used.Seconds() / reads, Core: 100 * used.Seconds() / f.length.Seconds()}
	// Well below 30, the machine was busy, and reads that found nothing have lowered the floor.
	result.InputsPerSecond = 30 * float64(heard) / reads
	return result, nil
}

// exchange reads and writes each socket once a tick, in evenly spaced batches.
// It returns how many reads found data.
func exchange(sockets []int, batches, size, ticks int) (heard int) {
	start := readClock(unix.CLOCK_MONOTONIC)
	for slot := range ticks * batches {
		sleepUntil(start + time.Duration(slot)*period/time.Duration(batches))
		i := slot % batches
		batch := sockets[i*len(sockets)/batches : (i+1)*len(sockets)/batches]
		for _, socket := range batch {
			errno := transfer(unix.SYS_RECVFROM, socket, len(scratch))
			if errno == 0 {
				heard++
			}
		}
		for _, socket := range batch {
			_ = transfer(unix.SYS_SENDTO, socket, size) // what fails shows in the reads
		}
	}
	return heard
}

// scratch is what every socket reads into and sends from. Its bytes mean nothing.
var (
	scratch        [256]byte
	scratchAddress = reflect.ValueOf(&scratch).Pointer()
)

// transfer makes a raw system call. unix.Read and unix.Write cost a tenth more.
func transfer(call uintptr, socket, size int) unix.Errno {
	_, _, errno := unix.RawSyscall6(call, uintptr(socket), scratchAddress, uintptr(size), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	return errno
}

// connectSockets returns both ends of count connections on loopback.
func connectSockets(count int) (accepted, dialled []int, err error) {
	listener, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	defer unix.Close(listener)
	bindErr := unix.Bind(listener, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}})
	listenErr := unix.Listen(listener, 1)
	address, nameErr := unix.Getsockname(listener)
	if err := errors.Join(bindErr, listenErr, nameErr); err != nil {
		return nil, nil, err
	}
	for range count {
		near, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
		if err != nil {
			return nil, nil, err
		}
		if err := unix.Connect(near, address); err != nil {
			return nil, nil, err
		}
		far, _, err := unix.Accept(listener)
		if err != nil {
			return nil, nil, err
		}
		if err := errors.Join(sendAtOnce(near), sendAtOnce(far)); err != nil {
			return nil, nil, err
		}
		dialled = append(dialled, near)
		accepted = append(accepted, far)
	}
	return accepted, dialled, nil
}

func sendAtOnce(socket int) error {
	return unix.SetsockoptInt(socket, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1)
}

func pinThread(core int) error {
	runtime.LockOSThread()
	var cores unix.CPUSet
	cores.Set(core)
	return unix.SchedSetaffinity(0, &cores)
}

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // it fails only for an unknown clock
	return time.Duration(now.Nano())
}

// sleepUntil sleeps in the kernel. time.Sleep would hand the core to another thread and back.
func sleepUntil(monotonic time.Duration) {
	until := unix.NsecToTimespec(int64(monotonic))
	for readClock(unix.CLOCK_MONOTONIC) < monotonic {
		_ = unix.ClockNanosleep(unix.CLOCK_MONOTONIC, unix.TIMER_ABSTIME, &until, nil) // a signal may cut it short
	}
}
