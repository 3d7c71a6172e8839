// Package cputime tells how much processor time the process has used, which,
// unlike the wall's clock, hardly depends on what else the machine is doing.
package cputime

// Seconds returns the user and system time of all the process's threads so far.
func Seconds() float64 { return used().Seconds() }
