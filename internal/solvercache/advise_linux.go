package solvercache

import "golang.org/x/sys/unix"

// preferHugePages spares random look-ups most of their misses in the TLB, where
// the file system can give such pages.
func preferHugePages(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) }
