package interop

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"time"
)

// Every group, between rustls and the provider in both OpenSSLs, in both roles.
func TestEveryGroup(t *testing.T) {
	groups := everyGroup(t)
	rustls := latkex.serve(t, groups...)
	for _, openssl := range []program{openssl30, openssl35} {
		openssl = openssl.with("LATKEX_PROVIDER=" + setting("STUDY_PROVIDER"))
		for i, group := range groups {
			t.Run(openssl.name+"/"+group, func(t *testing.T) {
				t.Parallel()
				everyWay(t, latkex, openssl.serve(t, group), group, uint64(i))
				everyWay(t, openssl, rustls, group, uint64(i))
			})
		}
	}
}

// everyGroup asks the probe, which names each group that it tries.
func everyGroup(t *testing.T) (groups []string) {
	address := latkex.serve(t, "X25519").address
	var findings struct{ Refused []struct{ Group string } }
	if err := json.Unmarshal([]byte(must(latkex.run("", "tls", "probe", address, "--json"))), &findings); err != nil {
		t.Fatal(err)
	}
	for _, refusal := range findings.Refused {
		if !strings.HasPrefix(refusal.Group, "secp") && refusal.Group != "X448" {
			groups = append(groups, refusal.Group)
		}
	}
	if len(groups) < 43 {
		t.Fatalf("only %d groups: %v", len(groups), groups)
	}
	return groups
}

func everyWay(t *testing.T, client program, server server, group string, seed uint64) {
	// This value in place of the server's random marks a retry (RFC 8446, section 4.1.3).
	marker := sha256.Sum256([]byte("HelloRetryRequest"))
	for _, retry := range []bool{false, true} {
		for _, split := range []bool{false, true} {
			address, fromServer := relay(t, server.address, split, seed)
			output, err := client.connect(address, group, retry)
			check(t, output, err, group+"\n")
			if retried := bytes.Contains(<-fromServer, marker[:]); retried != retry {
				t.Fatalf("%s as the client: retry wanted %v, seen %v", client.name, retry, retried)
			}
		}
	}
}

// relay passes on one connection, and then gives what the server sent.
func relay(t *testing.T, target string, split bool, seed uint64) (string, <-chan []byte) {
	listener, fromServer := listen(t), make(chan []byte, 1)
	go func() {
		defer close(fromServer)
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		server, err := net.Dial("tcp", target)
		if err != nil {
			return
		}
		defer server.Close()
		pass := func(to net.Conn, from io.Reader, direction uint64) {
			var writer io.Writer = to
			if split {
				writer = splitter{to, rand.New(rand.NewPCG(seed, direction))}
			}
			io.Copy(writer, from)
			to.(*net.TCPConn).CloseWrite()
		}
		var seen bytes.Buffer
		go pass(server, client, 0)
		pass(client, io.TeeReader(server, &seen), 1)
		fromServer <- seen.Bytes()
	}()
	return listener.Addr().String(), fromServer
}

// A splitter writes pieces of 1 to 4096 bytes, with pauses that keep them apart.
type splitter struct {
	to     io.Writer
	random *rand.Rand
}

func (s splitter) Write(data []byte) (sent int, err error) {
	for sent < len(data) && err == nil {
		piece := min(len(data)-sent, 1+s.random.IntN(1<<s.random.IntN(13)))
		piece, err = s.to.Write(data[sent : sent+piece])
		sent += piece
		time.Sleep(50 * time.Microsecond)
	}
	return sent, err
}
