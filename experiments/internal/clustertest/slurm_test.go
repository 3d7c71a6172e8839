//go:build cluster

package clustertest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Arrays are kept to two tasks, so that a study of four shards needs two of them.
const config = `ClusterName=parlab
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={dir}/munge.socket
StateSaveLocation={dir}/state
SlurmdSpoolDir={dir}/spool-%n
SlurmctldPidFile={dir}/slurmctld.pid
SlurmdPidFile={dir}/slurmd-%n.pid
SlurmctldLogFile={dir}/slurmctld.log
SlurmdLogFile={dir}/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=5
MaxArraySize=3
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port={one} CPUs=4 RealMemory=4000
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port={two} CPUs=4 RealMemory=4000
PartitionName=lab Nodes=one,two State=UP
`

// startSlurm starts a controller and two nodes, which are stopped with the test.
func startSlurm(t *testing.T) {
	dir, err := os.MkdirTemp("", "slurm") //nolint:usetesting // t.TempDir is too long for a socket's name
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	me, err := user.Current()
	must(t, err)
	ports := freePorts(t, 3)
	text := strings.NewReplacer("{dir}", dir, "{user}", me.Username, "{controller}", ports[0], "{one}", ports[1], "{two}", ports[2]).Replace(config)
	in := func(name string) string { return filepath.Join(dir, name) }
	must(t, os.Chmod(dir, 0o755))
	must(t, os.WriteFile(in("slurm.conf"), []byte(text), 0o644))
	must(t, os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	t.Setenv("SLURM_CONF", in("slurm.conf")) // or else the clients would look for a controller in DNS

	daemon(t, "munged", "--foreground", "--force", "--key-file", in("munge.key"), "--socket", in("munge.socket"),
		"--pid-file", in("munge.pid"), "--seed-file", in("munge.seed"))
	await(t, "munged", func() bool { _, err := os.Stat(in("munge.socket")); return err == nil })
	daemon(t, "slurmctld", "-D")
	daemon(t, "slurmd", "-D", "-N", "one")
	daemon(t, "slurmd", "-D", "-N", "two")
	await(t, "two idle nodes", func() bool {
		out, _ := exec.Command("sinfo", "--noheader", "--Node", "--format=%T").Output()
		return strings.Count(string(out), "idle\n") == 2
	})
	t.Cleanup(func() { // jobs would outlive their nodes' daemons
		run(t, "scancel", "--partition=lab")
		awaitEmptyQueue(t)
	})
}

func freePorts(t *testing.T, n int) (ports []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer func() { _ = listener.Close() }()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func daemon(t *testing.T, name string, args ...string) {
	var log strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} // even if the test is killed
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s said:\n%s", cmd, &log)
		}
	})
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func awaitEmptyQueue(t *testing.T) {
	t.Helper()
	await(t, "an empty queue", func() bool { return run(t, "squeue", "--noheader") == "" })
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &messages)
	}
	return string(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
