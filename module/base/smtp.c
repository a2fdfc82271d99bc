#include "base/smtp.h"

#include "base/buffer.h"
#include "base/dial.h"

enum {
    REPLY_SEND_DATA = 354,
    FIRST_TEMPORARY_REPLY = 400,
    FIRST_PERMANENT_REPLY = 500,
    REPLY_LOGIN_NEEDED = 530,
};

static size_t ignore(char *bytes, size_t size, size_t count, void *argument)
{
    (void)bytes;
    (void)argument;
    return size * count;
}

static CURL *open_session(struct dial *dial, const struct mail_server *server, int64_t timeout_ms)
{
    CURL *curl = must_have(curl_easy_init());
    /* Nothing sent to this machine crosses a network, and its certificate is usually self-made. */
    bool is_strict = !server->is_local || server->ca_file;

    dial->url = &server->url;
    dial->is_operators = server->is_operators;
    dial_prepare(curl, dial, timeout_ms);
    curl_easy_setopt(curl, CURLOPT_URL, server->url.origin);
    curl_easy_setopt(curl, CURLOPT_USE_SSL, (long)(is_strict ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, (long)is_strict);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, is_strict ? 2L : 0L);
    if (server->ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, server->ca_file);
    curl_easy_setopt(curl, CURLOPT_USERNAME, server->username);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, server->username ? server->password : NULL);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, ignore);
    return curl;
}

static const char *explain(struct arena *arena, CURLcode code, long reply)
{
    if (code == CURLE_USE_SSL_FAILED)
        return "does not offer STARTTLS, and Slipway sends no mail over a network unencrypted.";
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return "has a certificate that has expired, is for another name, or is signed by nobody "
               "that this host trusts.";
    if (code == CURLE_LOGIN_DENIED || reply == REPLY_LOGIN_NEEDED)
        return "refused the user name and password.";
    if (reply >= FIRST_TEMPORARY_REPLY)
        return arena_format(arena, "refused the message, its sender or its recipient%s (%ld).",
                            reply < FIRST_PERMANENT_REPLY ? " for now" : "", reply);
    return arena_format(arena, "%s (%s).", reply ? "stopped answering" : "could not be reached",
                        curl_easy_strerror(code));
}

static enum smtp_result converse(CURL *curl, const struct dial *dial)
{
    struct ctx *cx = dial->cx;
    CURLcode code = curl_easy_perform(curl);
    const char *objection = dial_objection(dial, code);
    curl_off_t uploaded = 0;
    long reply = 0;

    if (code == CURLE_OK)
        return SMTP_ACCEPTED;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply);
    curl_easy_getinfo(curl, CURLINFO_SIZE_UPLOAD_T, &uploaded);
    error_record(cx, E_DESTINATION_UNAVAILABLE, NULL, "The mail server %s %s", dial->url->origin,
                 objection ? objection : explain(cx->arena, code, reply));
    if (objection || reply >= FIRST_PERMANENT_REPLY)
        return SMTP_REFUSED;
    if (reply >= FIRST_TEMPORARY_REPLY)
        return SMTP_DEFERRED;
    return uploaded > 0 || reply == REPLY_SEND_DATA ? SMTP_UNCERTAIN : SMTP_UNREACHED;
}

/* libcurl would encode a bare line feed instead of ending the line. */
static void add_part(struct arena *arena, curl_mime *body, const char *type, const char *text)
{
    curl_mimepart *part = must_have(curl_mime_addpart(body));
    struct buffer lines = { .arena = arena };

    for (const char *c = text; *c; c++) {
        if (*c == '\n' && (c == text || c[-1] != '\r'))
            buffer_add_char(&lines, '\r');
        buffer_add_char(&lines, *c);
    }
    curl_mime_data(part, buffer_text(&lines), lines.length);
    curl_mime_type(part, type);
    curl_mime_encoder(part, "quoted-printable");
}

enum smtp_result smtp_send(struct ctx *cx, const struct mail_server *server,
                           const struct mail *mail, int64_t timeout_ms)
{
    struct dial dial = { .cx = cx };
    CURL *curl = open_session(&dial, server, timeout_ms);
    struct curl_slist *recipients = must_have(curl_slist_append(NULL, mail->to));
    curl_mime *body = must_have(curl_mime_init(curl));
    struct curl_slist *headers = NULL;
    enum smtp_result result;

    for (const char *const *header = mail_headers(cx, mail); *header; header++)
        headers = must_have(curl_slist_append(headers, *header));
    add_part(cx->arena, body, "text/plain; charset=utf-8", mail->text);
    if (mail->html)
        add_part(cx->arena, body, "text/html; charset=utf-8", mail->html);
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, mail->from.address);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_MIMEPOST, body);
    result = converse(curl, &dial);
    curl_easy_cleanup(curl);
    curl_mime_free(body);
    curl_slist_free_all(headers);
    curl_slist_free_all(recipients);
    return result;
}

bool smtp_check(struct ctx *cx, const struct mail_server *server, int64_t timeout_ms)
{
    struct dial dial = { .cx = cx };
    CURL *curl = open_session(&dial, server, timeout_ms);
    enum smtp_result result;

    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "NOOP");
    result = converse(curl, &dial);
    curl_easy_cleanup(curl);
    return result == SMTP_ACCEPTED;
}
