package store

// BatchAccess is what the runner gets through runbatches.
type BatchAccess = batchAccess
