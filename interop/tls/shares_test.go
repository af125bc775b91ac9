package interop

import (
	"crypto/ecdh"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"
)

// What a peer answers, as `answer` words it.
const (
	carriesOn        = "record 22"
	illegalParameter = "fatal alert 47"
	decodeError      = "fatal alert 50"
)

type layout struct {
	name  string
	code  int
	curve ecdh.Curve
	// The size of the lattice part, from the client and from the server.
	lattice [2]int
}

var layouts = []layout{
	{"MLKEM768", 0x0201, nil, [2]int{1184, 1088}},
	{hybrid, 0x11EC, ecdh.X25519(), [2]int{1184, 1088}},
	{"SecP256r1MLKEM768", 0x11EB, ecdh.P256(), [2]int{1184, 1088}},
	{"frodo640aes", 0xFE23, nil, [2]int{9616, 9752}},
	{"x25519_efrodo640shake", 0xFE05, ecdh.X25519(), [2]int{9616, 9720}},
	{"p384_frodo976aes", 0xFE2A, ecdh.P384(), [2]int{15632, 15792}},
}

type share struct {
	fault, answer string
	bytes         []byte
}

// shares starts with a valid one. All zeros is a valid lattice part.
func (l layout) shares(side int) []share {
	lattice, point := make([]byte, l.lattice[side]), []byte(nil)
	if l.curve != nil {
		point = must(l.curve.GenerateKey(rand.Reader)).PublicKey().Bytes()
	}
	join := func(point, lattice []byte) []byte {
		if l.name == hybrid {
			return slices.Concat(lattice, point)
		}
		return slices.Concat(point, lattice)
	}
	valid := join(point, lattice)
	shares := []share{
		{"none", carriesOn, valid},
		// TLS's grammar forbids an empty share, so a library's parser refuses it before any group runs.
		{"empty", decodeError, nil},
		{"one byte", illegalParameter, valid[:1]},
		{"short", illegalParameter, valid[:len(valid)-1]},
		{"long", illegalParameter, slices.Concat(valid, []byte{0})},
	}
	if l.curve != nil {
		bad := make([]byte, len(point))
		if l.curve != ecdh.X25519() {
			bad[0] = 4
		}
		shares = append(shares, share{"bad point", illegalParameter, join(bad, lattice)})
	}
	if side == 0 && strings.Contains(l.name, "MLKEM") {
		// The first coefficient is 3329, the modulus.
		shares = append(shares, share{"out of range", illegalParameter, join(point, slices.Concat([]byte{1, 13}, lattice[2:]))})
	}
	return shares
}

func TestServersRefuseBadShares(t *testing.T) {
	for _, our := range []program{latkex, openssl30, openssl35} {
		for _, group := range layouts {
			if our.path == plain35.path && strings.Contains(group.name, "MLKEM") {
				continue // OpenSSL 3.5 runs its own code for these.
			}
			t.Run(our.name+"/"+group.name, func(t *testing.T) {
				offerShares(t, our.serve(t, group.name).address, group)
			})
		}
	}
}

func offerShares(t *testing.T, address string, group layout) {
	for _, share := range group.shares(0) {
		conn := must(net.Dial("tcp", address))
		must(conn.Write(clientHello(group.code, share.bytes)))
		if got := answer(conn); got != share.answer {
			t.Errorf("fault %q: got %s, not %s", share.fault, got, share.answer)
		}
		conn.Close()
	}
}

func TestClientsRefuseBadShares(t *testing.T) {
	for _, our := range ours {
		for _, group := range layouts {
			for _, share := range group.shares(1)[1:] {
				t.Run(our.name+"/"+group.name+"/"+share.fault, func(t *testing.T) {
					listener, heard := listen(t), make(chan string, 1)
					go func() { heard <- replyWith(listener, group.code, share.bytes) }()
					if _, err := our.connect(listener.Addr().String(), group.name, false); err == nil {
						t.Error("the client succeeded")
					}
					listener.Close()
					// OpenSSL picks its own alert.
					got := <-heard
					if !strings.HasPrefix(got, "fatal alert") || our.isOurs() && got != share.answer {
						t.Errorf("got %s, not %s", got, share.answer)
					}
				})
			}
		}
	}
}

// replyWith plays a server up to its ServerHello, and gives the client's answer.
func replyWith(listener net.Listener, code int, share []byte) string {
	conn, err := listener.Accept()
	if err != nil {
		return err.Error()
	}
	defer conn.Close()
	var hello []byte
	for len(hello) < 4 || len(hello) < 4+int(hello[2])<<8+int(hello[3]) {
		_, fragment, err := readRecord(conn)
		if err != nil {
			return err.Error()
		}
		hello = append(hello, fragment...)
	}
	// The session id follows the header, the version and the random.
	session := hello[38 : 39+int(hello[38])]
	conn.Write(handshake(2, u16(0x0303), make([]byte, 32), session, u16(aes128), []byte{0}, vector(
		extension(supportedVersions, u16(0x0304)),
		extension(keyShare, u16(code), vector(share)),
	)))
	return answer(conn)
}

const (
	aes128                                                            = 0x1301
	supportedGroups, signatureAlgorithms, supportedVersions, keyShare = 10, 13, 43, 51
)

func clientHello(code int, share []byte) []byte {
	return handshake(1, u16(0x0303), make([]byte, 32), []byte{0}, vector(u16(aes128)), []byte{1, 0}, vector(
		extension(supportedVersions, []byte{2}, u16(0x0304)),
		extension(supportedGroups, vector(u16(code))),
		extension(signatureAlgorithms, vector(u16(0x0403))),
		extension(keyShare, vector(u16(code), vector(share))),
	))
}

func handshake(kind byte, body ...[]byte) (records []byte) {
	for fragment := range slices.Chunk(slices.Concat([]byte{kind, 0}, vector(body...)), 1<<14) {
		records = slices.Concat(records, []byte{22, 3, 3}, vector(fragment))
	}
	return records
}

func extension(kind int, body ...[]byte) []byte { return slices.Concat(u16(kind), vector(body...)) }

func vector(parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(u16(len(body)), body)
}

func u16(value int) []byte { return []byte{byte(value >> 8), byte(value)} }

func answer(conn net.Conn) string {
	kind, body, err := readRecord(conn)
	switch {
	case err != nil:
		return err.Error()
	case kind == 21 && len(body) == 2 && body[0] == 2:
		return fmt.Sprint("fatal alert ", body[1])
	default:
		return fmt.Sprint("record ", kind)
	}
}

func readRecord(conn net.Conn) (kind byte, body []byte, err error) {
	conn.SetReadDeadline(time.Now().Add(patience))
	var header [5]byte
	if _, err = io.ReadFull(conn, header[:]); err == nil {
		body = make([]byte, int(header[3])<<8+int(header[4]))
		_, err = io.ReadFull(conn, body)
	}
	return header[0], body, err
}
