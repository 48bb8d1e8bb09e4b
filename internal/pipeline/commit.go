package pipeline

import (
	"context"

	"golang.org/x/sync/errgroup"

	"dogear/export"
)

// writeIfFull stages and commits a lane's part once it is large enough.
func (s *store) writeIfFull(ctx context.Context, l *lane) error {
	if l.builder.Weight() < s.PartBytes {
		return nil
	}
	if l.builder.Weight() > 2*s.PartBytes {
		l.labeller.Release() // it still holds the words of a giant conversation
	}
	if err := s.stage(l); err != nil {
		return err
	}
	return s.commit(ctx, false)
}

// stage writes a lane's part, to be committed with the next.
func (s *store) stage(l *lane) error {
	if l.builder == nil || l.builder.Weight() == 0 {
		return nil
	}
	staged, err := s.writer.Stage(l.builder)
	drop := l.drop
	if l.builder, l.drop = l.builder.Next(), nil; err != nil {
		return err
	}
	s.commitMu.Lock()
	defer s.commitMu.Unlock()
	s.pending.Add, s.pending.Drop = append(s.pending.Add, staged), append(s.pending.Drop, drop...)
	s.pendingBytes += staged.Bytes
	return nil
}

// commit commits the staged parts. Those that supersede stored conversations may touch every part,
// so unless forced they wait until they amount to a quarter of the archive.
func (s *store) commit(ctx context.Context, forced bool) error {
	s.commitMu.Lock()
	change := s.pending
	if len(change.Add) == 0 || !forced && len(change.Drop) > 0 && s.pendingBytes < s.before.manifest.Totals().Bytes/4 {
		s.commitMu.Unlock()
		return nil
	}
	s.pending, s.pendingBytes = export.Change{}, 0
	s.commitMu.Unlock()
	return s.writer.Commit(ctx, change)
}

// flush writes and commits what the lanes hold. No worker may be running.
func (s *store) flush(ctx context.Context) error {
	var group errgroup.Group
	for range s.Workers {
		l := <-s.lanes
		group.Go(func() error { return s.stage(l) })
		defer func() { s.lanes <- l }()
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.commit(ctx, true)
}
