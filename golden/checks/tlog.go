// Tlog checks the seal, hashes and proofs in vectors.json with Go's sumdb packages, and prints the seal digest in hex.
//
//	GO111MODULE=off GOPATH=/usr/share/gocode go run golden/checks/tlog.go golden/vectors.json
package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type hexBytes []byte

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.DecodeString(string(text))
	return err
}

type vectors struct {
	Book, Writer hexBytes
	Seal         string
	VerifierKey  string `json:"verifier_key"`
	IDs          []hexBytes
	FirstEntries []struct{ Bytes, ID hexBytes } `json:"first_entries"`
	Roots        []struct {
		Size int64
		Root hexBytes
	}
	InclusionProofs []struct {
		Index, Size int64
		Proof       []hexBytes
	} `json:"inclusion_proofs"`
	ConsistencyProofs []struct {
		OldSize int64 `json:"old_size"`
		Size    int64
		Proof   []hexBytes
	} `json:"consistency_proofs"`
	FirstCommit struct{ Message, Signature hexBytes } `json:"first_commit"`
	FirstEffect struct {
		Case, Action string
		Ordinal      uint64
		ID           hexBytes
	} `json:"first_effect"`
}

func require(condition bool, format string, args ...any) {
	if !condition {
		log.Fatalf(format, args...)
	}
}

func check(err error, format string, args ...any) {
	require(err == nil, "%s: %v", fmt.Sprintf(format, args...), err)
}

func toHash(b hexBytes) (hash tlog.Hash) {
	require(len(b) == len(hash), "hash %q is not %d bytes", hex.EncodeToString(b), len(hash))
	copy(hash[:], b)
	return hash
}

func toHashes(list []hexBytes) (hashes []tlog.Hash) {
	for _, b := range list {
		hashes = append(hashes, toHash(b))
	}
	return hashes
}

// A tree holds its hashes in tlog's storage order.
type tree struct {
	size   int64
	stored []tlog.Hash
}

func (t *tree) ReadHashes(indexes []int64) (hashes []tlog.Hash, err error) {
	for _, index := range indexes {
		hashes = append(hashes, t.stored[index])
	}
	return hashes, nil
}

func (t *tree) add(id tlog.Hash) {
	hashes, err := tlog.StoredHashesForRecordHash(t.size, id, t)
	check(err, "adding id %d", t.size)
	t.stored = append(t.stored, hashes...)
	t.size++
}

func (t *tree) root(size int64) tlog.Hash {
	require(1 <= size && size <= t.size, "size %d is not between 1 and %d", size, t.size)
	root, err := tlog.TreeHash(size, t)
	check(err, "root of size %d", size)
	return root
}

func checkEntries(v *vectors, ids []tlog.Hash) {
	require(toHash(v.Book) == ids[0], "book is not the id of entry 0")
	require(len(v.FirstEntries) <= len(ids), "first_entries is longer than ids")
	for i, entry := range v.FirstEntries {
		id := tlog.RecordHash(entry.Bytes)
		require(id == toHash(entry.ID) && id == ids[i], "entry %d does not hash to its id", i)
	}
}

func checkTree(v *vectors, ids []tlog.Hash, t *tree) {
	for _, r := range v.Roots {
		require(t.root(r.Size) == toHash(r.Root), "the root of size %d differs", r.Size)
	}
	for _, p := range v.InclusionProofs {
		root := t.root(p.Size)
		require(0 <= p.Index && p.Index < p.Size, "index %d is outside size %d", p.Index, p.Size)
		err := tlog.CheckRecord(toHashes(p.Proof), p.Size, root, p.Index, ids[p.Index])
		check(err, "inclusion of %d in %d", p.Index, p.Size)
	}
	for _, p := range v.ConsistencyProofs {
		err := tlog.CheckTree(toHashes(p.Proof), p.Size, t.root(p.Size), p.OldSize, t.root(p.OldSize))
		check(err, "consistency of %d with %d", p.OldSize, p.Size)
	}
}

// checkSeal requires a seal by the writer over the whole tree, and returns its digest.
func checkSeal(v *vectors, t *tree) tlog.Hash {
	verifier, err := note.NewVerifier(v.VerifierKey)
	check(err, "verifier_key")
	seal, err := note.Open([]byte(v.Seal), note.VerifierList(verifier))
	check(err, "seal")

	origin := fmt.Sprintf("counterfoil/%x", v.Book)
	writerKey, err := note.NewEd25519VerifierKey(origin, ed25519.PublicKey(v.Writer))
	check(err, "writer")
	require(writerKey == v.VerifierKey, "verifier_key is not that of this book and writer")

	digest := t.root(t.size)
	want := fmt.Sprintf("%s\n%d\n%s\n", origin, t.size, digest)
	require(seal.Text == want, "the seal says %q, but the ids give %q", seal.Text, want)
	return digest
}

// checkCommit takes the first commit to hold entry 0 alone.
func checkCommit(v *vectors, ids []tlog.Hash) {
	const count = 1
	message := append([]byte("counterfoil/commit/1\n"), v.Book...)
	message = binary.LittleEndian.AppendUint64(message, count)
	message = append(message, ids[count-1][:]...)
	require(bytes.Equal(message, v.FirstCommit.Message), "first_commit's message differs")
	signed := ed25519.Verify(ed25519.PublicKey(v.Writer), message, v.FirstCommit.Signature)
	require(signed, "first_commit's signature is not the writer's")
}

func checkEffect(v *vectors) {
	effect := v.FirstEffect
	message := append([]byte("counterfoil/effect/1\n"), v.Book...)
	message = fmt.Appendf(message, "\n%s\n%s\n%d", effect.Case, effect.Action, effect.Ordinal)
	require(sha256.Sum256(message) == toHash(effect.ID), "first_effect's id differs")
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("tlog.go: ")
	require(len(os.Args) == 2, "expected VECTORS_FILE")
	data, err := os.ReadFile(os.Args[1])
	check(err, "reading the vectors")
	v := new(vectors)
	check(json.Unmarshal(data, v), "parsing the vectors")
	require(len(v.IDs) > 0, "ids is empty")
	require(len(v.FirstEntries) > 0, "first_entries is empty")
	require(len(v.Roots) > 0, "roots is empty")
	require(len(v.InclusionProofs) > 0, "inclusion_proofs is empty")
	require(len(v.ConsistencyProofs) > 0, "consistency_proofs is empty")

	ids, t := toHashes(v.IDs), new(tree)
	for _, id := range ids {
		t.add(id)
	}
	checkEntries(v, ids)
	checkTree(v, ids, t)
	digest := checkSeal(v, t)
	checkCommit(v, ids)
	checkEffect(v)
	fmt.Printf("%x\n", digest[:])
}
