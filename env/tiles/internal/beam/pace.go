package beam

import "time"

// A pace narrows a beam that would miss its deadline, and so be of no use at all.
type pace struct {
	deadline   time.Time // zero for none
	slidesLeft int
	// Of the latest layers, with the older ones counting for less:
	seconds, nodes float64
	lastLayer      time.Time
}

// width returns that of the next layer, given the most and the size of the last.
func (p *pace) width(most, last int) int {
	if p.deadline.IsZero() {
		return most
	}
	const memory, spareSlides = 0.9, 8
	now := time.Now()
	if !p.lastLayer.IsZero() {
		p.seconds, p.nodes = memory*p.seconds+now.Sub(p.lastLayer).Seconds(), memory*p.nodes+float64(last)
	}
	p.lastLayer, p.slidesLeft = now, max(p.slidesLeft-1, 0)
	if p.seconds == 0 {
		return most
	}
	affordable := p.deadline.Sub(now).Seconds() / float64(p.slidesLeft+spareSlides) * p.nodes / p.seconds
	return int(min(max(affordable, minWidth), float64(most)))
}
