package offline

// ranked packs a score above an index, so that one comparison of integers
// orders by score and then puts the lower index first.
type ranked int64

func rank(score int32, index int) ranked {
	return ranked(score)<<32 | ranked(^uint32(index))
}

func (r ranked) score() int32 { return int32(r >> 32) }
func (r ranked) index() int   { return int(^uint32(r)) }

// queue is a binary heap with the greatest on top. Every term of every page passes through one,
// which is too often for the interface calls of container/heap.
type queue []ranked

func (q queue) init() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

func (q queue) top() ranked { return q[0] }

// lowerTop gives the top a new score, and lets it find its place.
func (q queue) lowerTop(score int32) {
	q[0] = rank(score, q[0].index())
	q.sink(0)
}

func (q *queue) pop() {
	last := len(*q) - 1
	(*q)[0] = (*q)[last]
	if *q = (*q)[:last]; last > 0 {
		q.sink(0)
	}
}

func (q queue) sink(i int) {
	moving := q[i]
	for child := 2*i + 1; child < len(q); i, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1] > q[child] {
			child++
		}
		if q[child] <= moving {
			break
		}
		q[i] = q[child]
	}
	q[i] = moving
}
