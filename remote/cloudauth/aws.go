package cloudauth

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go/logging"
)

// emptyHash is the SHA-256 of a GET's body.
const emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

type awsAccount struct {
	region, endpoint string
	credentials      aws.CredentialsProvider // nil for none
	signer           *v4.Signer
}

func loadAWS(r reach) (*awsAccount, error) {
	opts := []func(*config.LoadOptions) error{
		config.WithDefaultsMode(aws.DefaultsModeStandard), // "auto" would ask the machine for its region
		config.WithLogger(logging.Nop{}),
	}
	if r != instance {
		opts = append(opts,
			config.WithEC2IMDSClientEnableState(imds.ClientDisabled),
			config.WithEndpointCredentialOptions(func(o *endpointcreds.Options) { o.HTTPClient, o.Retryer = refuser{}, aws.NopRetryer{} }))
	}
	if r == anonymous {
		opts = append(opts, config.WithCredentialsProvider(aws.AnonymousCredentials{}))
	}
	settings, err := config.LoadDefaultConfig(context.Background(), opts...) // it reads only files
	if err != nil {
		return nil, err
	}
	account := &awsAccount{region: settings.Region, endpoint: s3Endpoint(settings)}
	// The search ends at the machine's own credentials if it finds no others.
	isMachines := aws.IsCredentialsProvider(settings.Credentials, (*ec2rolecreds.Provider)(nil)) ||
		aws.IsCredentialsProvider(settings.Credentials, (*endpointcreds.Provider)(nil))
	if r == instance || r == user && !isMachines {
		account.credentials = settings.Credentials
		// S3 signs a path as it is sent, unlike the other services.
		account.signer = v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	}
	return account, nil
}

// s3Endpoint returns the endpoint that the settings name for S3, or else for all services.
func s3Endpoint(settings aws.Config) string {
	type namer interface {
		GetServiceBaseEndpoint(ctx context.Context, service string) (string, bool, error)
	}
	for _, source := range settings.ConfigSources {
		if n, ok := source.(namer); ok {
			if endpoint, found, err := n.GetServiceBaseEndpoint(context.Background(), "S3"); found && err == nil {
				return endpoint
			}
		}
	}
	return aws.ToString(settings.BaseEndpoint)
}

// A refuser stands in the way of a profile that assumes a role with a container's credentials.
type refuser struct{}

func (refuser) Do(*http.Request) (*http.Response, error) { return nil, errMetadata }

// keys returns the credentials, which the provider keeps until they expire.
func (a *awsAccount) keys(ctx context.Context) (aws.Credentials, error) {
	keys, err := a.credentials.Retrieve(ctx)
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok {
		// The SDK's message quotes what the program printed, which may be a secret.
		err = errors.New("the profile's credential_process failed, or printed no valid credentials")
	}
	return keys, err
}

func (a *awsAccount) sign(req *http.Request, region string) (bool, error) {
	if a.credentials == nil {
		return false, nil
	}
	keys, err := a.keys(req.Context())
	if err != nil {
		return false, err
	}
	req.Header.Set("X-Amz-Content-Sha256", emptyHash)
	return true, a.signer.SignHTTP(req.Context(), keys, req, emptyHash, "s3", region, time.Now())
}
