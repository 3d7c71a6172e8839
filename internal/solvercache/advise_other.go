//go:build !linux

package solvercache

func preferHugePages([]byte) {}
