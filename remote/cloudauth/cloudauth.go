// Package cloudauth gives a [remote.Client] the user's settings and credentials
// for S3 and Google Cloud Storage. It is apart from package remote because the
// clouds' libraries add some megabytes to a program.
//
//	client := remote.NewClient(cloudauth.User())
//
// Nothing is read before the first request to a bucket.
package cloudauth

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/dtio/dtio/internal/blob/web"
	"github.com/dtio/dtio/remote"
)

// User signs requests with the credentials that the clouds' own commands find in
// the environment and in their files. Where there are none, requests go unsigned,
// as a public bucket allows. It never asks a cloud's metadata address.
func User() remote.Option { return withAccounts(user) }

// Instance is [User], except that where the user has no credentials it asks the
// metadata address of the cloud machine or container for its own.
func Instance() remote.Option { return withAccounts(instance) }

// Anonymous signs nothing, and takes only the region and the endpoint from AWS's files.
func Anonymous() remote.Option { return withAccounts(anonymous) }

// A reach says where credentials may be looked for.
type reach int

const (
	anonymous reach = iota
	user
	instance
)

func withAccounts(r reach) remote.Option {
	return func(c *web.Config) {
		c.SuggestInstance = r == user
		c.Credentials = &accounts{
			aws:    sync.OnceValues(func() (*awsAccount, error) { return loadAWS(r) }),
			google: sync.OnceValues(func() (*googleAccount, error) { return loadGoogle(r) }),
		}
	}
}

// accounts implements [web.Credentials].
type accounts struct {
	aws    func() (*awsAccount, error)
	google func() (*googleAccount, error)
}

func (a *accounts) S3(ctx context.Context) (region, endpoint string, err error) {
	account, err := a.aws()
	if err != nil {
		return "", "", err
	}
	if account.credentials != nil {
		_, err = account.keys(ctx)
	}
	return account.region, account.endpoint, err
}

func (a *accounts) Sign(req *http.Request, scheme, region string) (bool, error) {
	if scheme == "s3" {
		account, err := a.aws()
		if err != nil {
			return false, err
		}
		return account.sign(req, region)
	}
	// Whoever sees a token can use it, and an emulator on plain HTTP needs none.
	if req.URL.Scheme != "https" {
		return false, nil
	}
	account, err := a.google()
	if err != nil {
		return false, err
	}
	return account.sign(req)
}

var errMetadata = errors.New("the settings lead to the machine's metadata address, which is asked only if instance credentials are allowed")
