// Go's crypto/hpke as a party for peers/src/bin/hpke. It answers one request a line:
//
//	send SUITE PUBLIC-KEY                  ENC EXPORTED CIPHERTEXT...
//	receive SUITE SEED ENC CIPHERTEXT...   EXPORTED PLAINTEXT...
//	time SUITE SEED                        SEAL-NANOSECONDS OPEN-NANOSECONDS
//
// Every field but the first is in hex. SUITE is the three ids, and numbers are big-endian.
package main

import (
	"bufio"
	"crypto/hpke"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

// These match the Rust side's.
const (
	context = "context"
	rounds  = 20
)

var (
	info      = []byte("info")
	aad       = []byte("aad")
	plaintext = make([]byte, 1024)
)

type suite struct {
	kem  hpke.KEM
	kdf  hpke.KDF
	aead hpke.AEAD
}

func main() {
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		words := strings.Fields(lines.Text())
		var fields [][]byte
		for _, word := range words[1:] {
			fields = append(fields, must(hex.DecodeString(word)))
		}
		id := func(i int) uint16 { return binary.BigEndian.Uint16(fields[0][2*i:]) }
		s := suite{must(hpke.NewKEM(id(0))), must(hpke.NewKDF(id(1))), must(hpke.NewAEAD(id(2)))}
		answer := map[string]func([][]byte) [][]byte{"send": s.send, "receive": s.receive, "time": s.time}
		for _, field := range answer[words[0]](fields[1:]) {
			fmt.Printf("%x ", field)
		}
		fmt.Println()
	}
}

func (s suite) send(fields [][]byte) [][]byte {
	enc, sender, err := hpke.NewSender(must(s.kem.NewPublicKey(fields[0])), s.kdf, s.aead, info)
	answer := [][]byte{must(enc, err), must(sender.Export(context, 40))}
	for s.aead.ID() != hpke.ExportOnly().ID() && len(answer) < 4 {
		answer = append(answer, must(sender.Seal(aad, plaintext)))
	}
	return answer
}

func (s suite) receive(fields [][]byte) [][]byte {
	receiver := must(hpke.NewRecipient(fields[1], must(s.kem.NewPrivateKey(fields[0])), s.kdf, s.aead, info))
	answer := [][]byte{must(receiver.Export(context, 40))}
	for _, ciphertext := range fields[2:] {
		answer = append(answer, must(receiver.Open(aad, ciphertext)))
	}
	return answer
}

func (s suite) time(fields [][]byte) [][]byte {
	key := must(s.kem.NewPrivateKey(fields[0]))
	public := key.PublicKey()
	mean := func(work func()) []byte {
		work()
		start := time.Now()
		for range rounds {
			work()
		}
		return binary.BigEndian.AppendUint64(nil, uint64(time.Since(start)/rounds))
	}
	var message []byte
	sealing := mean(func() { message = must(hpke.Seal(public, s.kdf, s.aead, info, plaintext)) })
	return [][]byte{sealing, mean(func() { must(hpke.Open(key, s.kdf, s.aead, info, message)) })}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
