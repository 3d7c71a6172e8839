//go:build !linux

package tablecache

func preferHugePages([]byte) {}
