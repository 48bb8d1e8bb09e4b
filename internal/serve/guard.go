package serve

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// contentPolicy lets the page load only its own files and never run text as markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guarded keeps other web sites from reading the archive through the user's browser: directly, or
// by pointing their own name at loopback. A server with a token is safe from the latter.
func guarded(loopbackOnly bool, next http.Handler) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		// A browser's cache would outlive forget.
		header.Set("Cache-Control", "no-store")
		if loopbackOnly && !loopbackHost(r.Host) {
			return refusal{http.StatusForbidden, fmt.Sprintf("the Host %q is not loopback; use localhost, or start the server with a token", r.Host)}
		}
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
			return refusal{http.StatusForbidden, fmt.Sprintf("requests from the Origin %q are not allowed", origin)}
		}
		next.ServeHTTP(w, r)
		return nil
	}
}

func loopbackHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func authorized(token string, next endpoint) endpoint {
	if token == "" {
		return next
	}
	return func(w http.ResponseWriter, r *http.Request) error {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return refusal{http.StatusUnauthorized, "send the server's token in the header Authorization: Bearer TOKEN"}
		}
		return next(w, r)
	}
}
