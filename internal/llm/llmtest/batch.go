package llmtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/sashabaranov/go-openai"
)

// Expired is the response to a request that its batch did not reach in time.
func Expired() Response { return Response{Drop: true} }

// Results answers a file of batch requests, last line first, and gives the output and error files.
func (s *Server) Results(requests []byte) (output, failures []byte) {
	for _, line := range slices.Backward(slices.Collect(bytes.Lines(requests))) {
		var request openai.BatchChatCompletionRequest
		if err := json.Unmarshal(line, &request); err != nil {
			panic(err)
		}
		const answered = `{"custom_id":%q,"response":{"status_code":%d,"body":%s},"error":null}` + "\n"
		switch response := s.respond(Call{ChatCompletionRequest: request.Body}); {
		case response.Drop:
			failures = fmt.Appendf(failures, `{"custom_id":%q,"response":null,"error":{"code":"batch_expired","message":"Not run in time."}}`+"\n", request.CustomID)
		case response.Status >= http.StatusBadRequest:
			failures = fmt.Appendf(failures, answered, request.CustomID, response.Status, response.body())
		default:
			output = fmt.Appendf(output, answered, request.CustomID, cmp.Or(response.Status, http.StatusOK), response.body())
		}
	}
	return output, failures
}

// BatchEvent is a call of the Batch API that the server has carried out and is about to answer.
type BatchEvent struct {
	// Created is false for a look at the batch.
	Created bool
	// Batch is the answer, and may be changed.
	Batch *openai.Batch
}

// OnBatch sets a function that sees each BatchEvent, and loses the answer by returning false.
func (s *Server) OnBatch(see func(BatchEvent) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onBatch = see
}

// Queue is an account's limit on what is enqueued, here in requests a batch. Zero is no limit.
type Queue struct {
	Room int
	// AtCreation refuses with a 400, as some Azure regions do. OpenAI creates the batch and fails it.
	AtCreation bool
}

// LimitQueue sets the limit for later batches.
func (s *Server) LimitQueue(queue Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = queue
}

// Batches counts the batches created, and the files not yet deleted.
func (s *Server) Batches() (created, files int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.batches), len(s.files)
}

func (s *Server) routeBatches(mux *http.ServeMux) {
	mux.HandleFunc("POST /v1/files", s.upload)
	mux.HandleFunc("POST /v1/batches", s.createBatch)
	mux.HandleFunc("GET /v1/batches/{id}", s.showBatch)
	mux.HandleFunc("GET /v1/files/{id}/content", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(s.file(r.PathValue("id")))
	})
	mux.HandleFunc("DELETE /v1/files/{id}", func(_ http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.files, r.PathValue("id"))
	})
	mux.HandleFunc("GET /v1/batches", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		_, _ = w.Write(marshal(map[string][]*openai.Batch{"data": s.batches}))
	})
}

func (s *Server) file(id string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files[id]
}

// addFile gives nil for no content, as a batch does for a file that it does not have.
func (s *Server) addFile(content []byte) *string {
	if len(content) == 0 {
		return nil
	}
	s.made++
	id := fmt.Sprintf("file-%d", s.made)
	s.files[id] = content
	return &id
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	file, _, err := r.FormFile("file")
	if err != nil || r.FormValue("purpose") != "batch" {
		http.Error(w, "not a batch file", http.StatusBadRequest)
		return
	}
	content, _ := io.ReadAll(file)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = w.Write(marshal(openai.File{ID: *s.addFile(content)}))
}

func (s *Server) createBatch(w http.ResponseWriter, r *http.Request) {
	var request openai.CreateBatchRequest
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	requests, queue := s.files[request.InputFileID], s.queue
	s.mu.Unlock()
	const noRoom = `{"code":"token_limit_exceeded","message":"Enqueued token limit reached for m."}`
	batch := &openai.Batch{InputFileID: request.InputFileID, Status: "completed"}
	var output, failures []byte
	switch {
	case queue.Room == 0 || bytes.Count(requests, []byte("\n")) <= queue.Room:
		output, failures = s.Results(requests)
	case queue.AtCreation:
		http.Error(w, `{"error":`+noRoom+`}`, http.StatusBadRequest)
		return
	default:
		_ = json.Unmarshal([]byte(`{"status":"failed","errors":{"data":[`+noRoom+`]}}`), batch)
	}
	s.mu.Lock()
	batch.ID = fmt.Sprintf("batch-%d", len(s.batches)+1)
	batch.OutputFileID, batch.ErrorFileID = s.addFile(output), s.addFile(failures)
	if bytes.Contains(failures, []byte("batch_expired")) {
		batch.Status = "expired"
	}
	s.batches = append(s.batches, batch)
	s.mu.Unlock()
	s.answerBatch(w, BatchEvent{Created: true, Batch: &openai.Batch{ID: batch.ID, Status: "validating"}})
}

func (s *Server) showBatch(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	batches := s.batches
	s.mu.Unlock()
	i := slices.IndexFunc(batches, func(b *openai.Batch) bool { return b.ID == r.PathValue("id") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	s.answerBatch(w, BatchEvent{Batch: new(*batches[i])})
}

func (s *Server) answerBatch(w http.ResponseWriter, event BatchEvent) {
	s.mu.Lock()
	see := s.onBatch
	s.mu.Unlock()
	if see != nil && !see(event) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	_, _ = w.Write(marshal(event.Batch))
}
