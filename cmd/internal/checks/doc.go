// Package checks holds the tests of the project as a whole: the direction of
// its imports, the names that it has promised to keep, the commands in its
// manual, and its use from another module.
package checks
