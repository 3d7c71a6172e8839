// Package clustertest holds the test that runs a study on a real Slurm cluster.
// It needs the build tag "cluster"; make test-cluster installs Slurm and runs it.
package clustertest
