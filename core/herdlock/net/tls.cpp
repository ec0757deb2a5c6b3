#include "herdlock/net/tls.h"

#include "herdlock/store/text.h"

#ifdef HERDLOCK_OPENSSL

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <system_error>

namespace herdlock {
namespace {

/// The first, because that is the cause. None is left for the host program to find.
std::string takeOpenSslError() {
    const auto error = ERR_get_error();
    ERR_clear_error();
    if (ERR_GET_LIB(error) == ERR_LIB_SYS) {
        return std::generic_category().message(ERR_GET_REASON(error));
    }
    const char* reason = ERR_reason_error_string(error);
    return reason == nullptr ? "no reason is given" : reason;
}

class OpenSslSession final : public TlsSession {
public:
    OpenSslSession(SSL_CTX* context, const std::string& host) : m_ssl(SSL_new(context), SSL_free) {
        if (!m_ssl) {
            throw std::bad_alloc();
        }
        SSL_set_bio(m_ssl.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
        SSL_set_connect_state(m_ssl.get());
        // An address is checked as one, and is never sent as a server's name.
        if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(m_ssl.get()), host.c_str()) != 1) {
            std::string name = host;
            SSL_set_hostflags(m_ssl.get(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
            if (SSL_set1_host(m_ssl.get(), name.c_str()) != 1) {
                throw std::bad_alloc();
            }
            SSL_ctrl(m_ssl.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
        }
    }

    Result<bool> shakeHands() override {
        ERR_clear_error();
        const int result = SSL_do_handshake(m_ssl.get());
        if (result == 1 || SSL_get_error(m_ssl.get(), result) == SSL_ERROR_WANT_READ) {
            return result == 1;
        }
        const long verdict = SSL_get_verify_result(m_ssl.get());
        if (verdict == X509_V_OK || SSL_get_verify_mode(m_ssl.get()) == SSL_VERIFY_NONE) {
            return broken();
        }
        ERR_clear_error();
        const bool isMisnamed =
            verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
        return failure(ErrorCode::CertificateRefused,
                       std::string("has a certificate that cannot be trusted: ") +
                           X509_verify_cert_error_string(verdict) +
                           (isMisnamed ? ". If it is for another name of this server, give that as servername="
                                       : ". If a private authority made it, name that with cacert="));
    }

    Result<void> encrypt(std::string_view plain) override {
        ERR_clear_error();
        std::size_t written = 0;
        return SSL_write_ex(m_ssl.get(), plain.data(), plain.size(), &written) == 1 ? Result<void>() : broken();
    }

    Result<std::string_view> decrypt() override {
        ERR_clear_error();
        m_plain.clear();
        std::array<char, 16384> record;
        for (std::size_t length = 0; SSL_read_ex(m_ssl.get(), record.data(), record.size(), &length) == 1;) {
            m_plain.append(record.data(), length);
        }
        // What came before a server hung up may say why it did.
        const int state = SSL_get_error(m_ssl.get(), 0);
        if (!m_plain.empty() || state == SSL_ERROR_WANT_READ) {
            return m_plain;
        }
        return state == SSL_ERROR_ZERO_RETURN ? failure(ErrorCode::Unreachable, "closed the connection")
                                              : broken();
    }

    void takeIn(std::string_view fromServer) override {
        BIO_write(SSL_get_rbio(m_ssl.get()), fromServer.data(), static_cast<int>(fromServer.size()));
    }

    std::string takeOutgoing() override {
        BIO* queue = SSL_get_wbio(m_ssl.get());
        std::string bytes(BIO_ctrl_pending(queue), '\0');
        BIO_read(queue, bytes.data(), static_cast<int>(bytes.size()));
        return bytes;
    }

private:
    static tl::unexpected<Error> broken() {
        const bool isAlert = ERR_GET_REASON(ERR_peek_error()) > SSL_AD_REASON_OFFSET;
        const std::string reason = takeOpenSslError();
        return isAlert ? failure(ErrorCode::CertificateRefused,
                                 "refused the TLS connection: " + reason +
                                     ". It may want a client certificate, as cert= and key=")
                       : failure(ErrorCode::Unreachable,
                                 "does not answer as TLS does: " + reason + ". Check the port");
    }

    std::unique_ptr<SSL, void (*)(SSL*)> m_ssl;
    std::string m_plain;
};

} // namespace

Result<TlsStarter> prepareTls(const TlsOptions& options) {
    const auto unusable = [](const std::string& what, const std::string& path) {
        return failure(ErrorCode::InvalidArgument,
                       what + " " + quote(path) + " cannot be used: " + takeOpenSslError() + ".");
    };
    ERR_clear_error();
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (!context) {
        return failure(ErrorCode::LocalFault, "TLS cannot be started: " + takeOpenSslError() + ".");
    }
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    SSL_CTX_set_verify(context.get(), options.verifies ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
    // Or OpenSSL would ask for a key's passphrase on the terminal.
    SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
    if (options.authority.empty()) {
        SSL_CTX_set_default_verify_paths(context.get());
    } else if (SSL_CTX_load_verify_locations(context.get(), options.authority.c_str(), nullptr) != 1) {
        return unusable("The authority's certificate", options.authority);
    }
    if (!options.certificate.empty()) {
        const std::string& key = options.key.empty() ? options.certificate : options.key;
        if (SSL_CTX_use_certificate_chain_file(context.get(), options.certificate.c_str()) != 1) {
            return unusable("The certificate", options.certificate);
        }
        if (SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) != 1 ||
            SSL_CTX_check_private_key(context.get()) != 1) {
            return unusable("The key, which must be the certificate's and have no passphrase,", key);
        }
    }
    return [context](const std::string& host) { return std::make_unique<OpenSslSession>(context.get(), host); };
}

} // namespace herdlock

#else

herdlock::Result<herdlock::TlsStarter> herdlock::prepareTls(const TlsOptions& /*options*/) {
    return failure(ErrorCode::Unsupported,
                   "This build of Herdlock has no TLS. Install OpenSSL's headers, and build it again.");
}

#endif
