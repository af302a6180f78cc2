#include "runtime/net/tls.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>

#include "runtime/core/environment.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/platform/descriptor.hpp"

namespace hag::net {
namespace {

std::string openssl_reason() {
  const unsigned long code = ERR_peek_error();
  if (ERR_SYSTEM_ERROR(code)) return platform::system_message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "the connection was closed";
}

// A packaged hag brings Debian's OpenSSL, which looks for the authorities where only Debian keeps them.
void trust_system_authorities(SSL_CTX* context) {
  SSL_CTX_set_default_verify_paths(context);
  const bool is_found = !environment_variable(X509_get_default_cert_file_env()).empty() ||
                        ::access(X509_get_default_cert_file(), F_OK) == 0 ||
                        ::access(X509_get_default_cert_dir(), F_OK) == 0;
  if (is_found) return;
  for (const char* bundle : {"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat
                             "/etc/ssl/certs/ca-certificates.crt",                 // Arch, Gentoo, NixOS
                             "/etc/ssl/ca-bundle.pem",                             // SUSE
                             "/etc/ssl/cert.pem"}) {
    if (SSL_CTX_load_verify_file(context, bundle) == 1) return;
  }
}

Result<SSL_CTX*> make_context(const std::string& file) {
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (!context) return unavailable("cannot set TLS up: " + openssl_reason());
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  // Servers often hang up without a TLS goodbye. HTTP's own framing shows whether anything was lost.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  trust_system_authorities(context.get());

  ERR_clear_error();
  if (!file.empty() && SSL_CTX_load_verify_file(context.get(), file.c_str()) != 1) {
    return unavailable(fmt::format("cannot read the certificates in {}: {}", file, openssl_reason()),
                       {"a CA file holds certificates in PEM form"});
  }
  return context.release();
}

// Made on first use, since reading the system's authorities takes longer than hag's whole start-up.
Result<SSL_CTX*> shared_context(const std::string& file) {
  static std::mutex mutex;
  static auto* const contexts =
      new std::map<std::string, SSL_CTX*>;  // Never freed: threads may outlive main.
  const std::lock_guard lock(mutex);
  SSL_CTX*& context = (*contexts)[file];
  if (context == nullptr) context = HAG_TRY(make_context(file));
  return context;
}

// OpenSSL's own socket writer would raise SIGPIPE.
int write_quietly(BIO* bio, const char* bytes, int size) {
  BIO_clear_retry_flags(bio);
  const ssize_t count = send(*static_cast<int*>(BIO_get_data(bio)), bytes, size, MSG_NOSIGNAL);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) BIO_set_retry_write(bio);
  return static_cast<int>(count);
}

const BIO_METHOD* quiet_writer() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "quiet socket");
    BIO_meth_set_write(made, write_quietly);
    BIO_meth_set_ctrl(made,
                      [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

tl::unexpected<Error> untrusted(long verdict) {
  const bool is_about_issuer = verdict != X509_V_ERR_HOSTNAME_MISMATCH &&
                               verdict != X509_V_ERR_IP_ADDRESS_MISMATCH &&
                               verdict != X509_V_ERR_CERT_HAS_EXPIRED;
  std::vector<std::string> hints;
  if (is_about_issuer) hints.emplace_back("to trust a private authority, set HAG_CA_FILE to its PEM file");
  return unavailable(
      fmt::format("its certificate is not trusted ({})", X509_verify_cert_error_string(verdict)),
      std::move(hints));
}

}  // namespace

Result<std::unique_ptr<Tls>> Tls::make(int descriptor, const std::string& host, const std::string& ca_file) {
  SSL_CTX* context = HAG_TRY(
      shared_context(in_working_folder(ca_file.empty() ? environment_variable("HAG_CA_FILE") : ca_file)));
  auto tls = std::make_unique<Tls>(descriptor, SSL_new(context));
  SSL* session = tls->session_.get();
  if (session == nullptr) return unavailable("cannot set TLS up: " + openssl_reason());
  BIO* writer = BIO_new(quiet_writer());
  BIO_set_data(writer, &tls->descriptor_);
  BIO_set_init(writer, 1);
  SSL_set_bio(session, BIO_new_socket(descriptor, BIO_NOCLOSE), writer);

  SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1;
  if (is_address) return tls;
  std::string name = host.ends_with('.') ? host.substr(0, host.size() - 1) : host;
  // A leading dot would have OpenSSL accept any subdomain, and an empty name any host at all.
  if (name.empty() || name.starts_with('.') || SSL_set1_host(session, name.c_str()) != 1 ||
      SSL_set_tlsext_host_name(session, name.data()) != 1) {
    return unavailable("the host's name cannot be checked against a certificate");
  }
  return tls;
}

Tls::Tls(int descriptor, ssl_st* session) : descriptor_(descriptor), session_(session, SSL_free) {}

Result<Tls::Need> Tls::shake_hands() {
  const std::lock_guard lock(mutex_);
  ERR_clear_error();
  const int returned = SSL_connect(session_.get());
  if (returned == 1) return Need::nothing;
  const long verdict = SSL_get_verify_result(session_.get());
  if (verdict != X509_V_OK) return untrusted(verdict);
  if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_WRONG_VERSION_NUMBER) {
    return unavailable("it does not speak TLS",
                       {"if the server is a plain one, write http: or ws: in its URL"});
  }
  return need_after(returned);
}

Result<std::optional<size_t>> Tls::try_read(std::span<char> into) {
  const std::lock_guard lock(mutex_);
  ERR_clear_error();
  size_t count = 0;
  const int returned = SSL_read_ex(session_.get(), into.data(), into.size(), &count);
  if (returned == 1) return count;
  if (SSL_get_error(session_.get(), returned) == SSL_ERROR_ZERO_RETURN) return size_t{0};
  HAG_TRY(need_after(returned));
  return std::nullopt;
}

Result<size_t> Tls::try_write(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  ERR_clear_error();
  size_t count = 0;
  const int returned = SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &count);
  if (returned == 1) return count;
  HAG_TRY(need_after(returned));
  return 0;
}

Result<Tls::Need> Tls::need_after(int returned) {
  switch (SSL_get_error(session_.get(), returned)) {
    case SSL_ERROR_WANT_READ:
      return Need::bytes;
    case SSL_ERROR_WANT_WRITE:
      return Need::room;
    default:
      return failure("TLS failed: " + openssl_reason());
  }
}

}  // namespace hag::net
