package interop

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestServeUnderLoad(t *testing.T) {
	const clients, stallers, batches, perClient = 200, 200, 5, 10
	// From the first batch to the last. Keeping just the client's share of each handshake would exceed it.
	const mostGrowthKiB = 8 << 10

	server := latkex.serve(t, hybrid)
	var connected, stalling sync.WaitGroup
	t.Cleanup(stalling.Wait)
	connected.Add(stallers)
	hello := clientHello(0x11EC, layouts[1].shares(0)[0].bytes)
	for i := range stallers {
		// They stop before the hello, in the middle of it, or after it.
		stalling.Go(func() { stall(t, server.address, hello[:i%3*len(hello)/2], sync.OnceFunc(connected.Done)) })
	}
	connected.Wait()

	start, resident := time.Now(), []int(nil)
	for range batches {
		var fetching sync.WaitGroup
		for range clients {
			fetching.Go(func() {
				for i := 0; i < perClient && !t.Failed(); i++ {
					if page, err := goFetch(server.address, "/bytes/1024"); err != nil || len(page) != 1024 {
						t.Errorf("got %d bytes and the error %v", len(page), err)
					}
				}
			})
		}
		fetching.Wait()
		resident = append(resident, residentKiB(server.pid))
	}
	t.Logf("%d handshakes in %v; resident KiB after each %d: %v", batches*clients*perClient, time.Since(start), clients*perClient, resident)
	if growth := resident[batches-1] - resident[0]; growth > mostGrowthKiB {
		t.Errorf("the server grew by %d KiB", growth)
	}
}

// stall holds a connection until the test ends, and opens another whenever the server gives up on it.
func stall(t *testing.T, address string, sent []byte, connected func()) {
	defer connected()
	for t.Context().Err() == nil {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			if t.Context().Err() == nil {
				t.Error(err)
			}
			return
		}
		conn.Write(sent)
		connected()
		stop := context.AfterFunc(t.Context(), func() { conn.Close() })
		io.Copy(io.Discard, conn)
		stop()
		conn.Close()
	}
}

func residentKiB(pid int) (kib int) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmRSS:")
	must(fmt.Sscan(rest, &kib))
	return kib
}
