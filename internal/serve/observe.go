package serve

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

// maxLoggedID keeps a client from filling the log through one parameter.
const maxLoggedID = 1024

// observer logs and counts requests. Neither holds chat text or a query, and only the log names
// conversations: the metrics' labels come from fixed sets.
type observer struct {
	log     *slog.Logger
	figures *metrics.Set
	// buckets bound the durations, in seconds.
	buckets []float64
}

func newObserver(log io.Writer) *observer {
	// The library has this switch, for the TYPE lines, only for the whole process.
	metrics.ExposeMetadata(true)
	handler := slog.DiscardHandler
	if log != nil {
		handler = slog.NewJSONHandler(log, nil)
	}
	return &observer{slog.New(handler), metrics.NewSet(), []float64{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5}}
}

func (o *observer) metrics(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	o.figures.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
	return nil
}

// watch serves next, and names each request by the route that it has in mux.
func (o *observer) watch(mux *http.ServeMux, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start, reply := time.Now(), &watchedReply{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(reply, r)
		took, route := time.Since(start), routeOf(mux, r)
		o.figures.GetOrCreateCounter(fmt.Sprintf(`dogear_http_requests_total{route=%q,status="%d"}`, route, reply.status)).Inc()
		o.figures.GetOrCreatePrometheusHistogramExt(fmt.Sprintf(`dogear_http_request_duration_seconds{route=%q}`, route), o.buckets).Update(took.Seconds())

		id := r.URL.Query().Get("conversation")
		level, cause := slog.LevelInfo, slog.Attr{}
		if reply.fault != nil {
			level, cause = slog.LevelError, slog.String("error", reply.fault.Error())
		}
		o.log.LogAttrs(r.Context(), level, "request", slog.String("route", route), slog.String("conversation", id[:min(len(id), maxLoggedID)]),
			slog.Int("status", reply.status), slog.Float64("duration_ms", float64(took.Microseconds())/1000), slog.String("client", r.RemoteAddr), cause)
	}
}

// routeOf gives the path of the request's pattern, never the path that the client wrote.
func routeOf(mux *http.ServeMux, r *http.Request) string {
	_, pattern := mux.Handler(r)
	path := pattern[strings.LastIndex(pattern, " ")+1:]
	return cmp.Or(strings.TrimSuffix(path, "{$}"), "other")
}

// watchedReply notes how a request ended.
type watchedReply struct {
	http.ResponseWriter
	status int
	// fault is the cause of a 500, which the client is not told.
	fault error
}

func (w *watchedReply) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an http.ResponseController flush.
func (w *watchedReply) Unwrap() http.ResponseWriter { return w.ResponseWriter }
